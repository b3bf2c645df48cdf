# What a careful user would write in plain R where no package does the job.

plain_person_fit <- function(x, gdina) {
  chance <- t(gdina$LC.prob)[max.col(GDINA::indlogPost(gdina), "first"), ]
  logit <- qlogis(chance)
  rowSums((x - chance) * logit, na.rm = TRUE) /
    sqrt(rowSums(chance * (1 - chance) * logit^2 * !is.na(x)))
}

plain_rmsd <- function(x, gdina) {
  posterior <- exp(GDINA::indlogPost(gdina))
  observed <- t(crossprod(posterior, x) / colSums(posterior))
  sqrt(c((observed - gdina$LC.prob)^2 %*% GDINA::extract(gdina, "att.prior")))
}

# The shares and their limits, by the delta method.
plain_bar <- function(p, members) {
  u <- sweep(p, 2, colMeans(members)) + 1
  share <- u / rowSums(u)
  covariance <- cov(members) / nrow(members)
  variance <- rep(diag(covariance), each = nrow(p)) +
    share^2 * sum(covariance) -
    2 * share * rep(rowSums(covariance), each = nrow(p))
  margin <- qt(0.975, nrow(members) - 1) * sqrt(variance) / rowSums(u)
  list(share = share, low = pmax(share - margin, 0), high = share + margin)
}

as_long <- function(bars) {
  as.data.frame.table(aperm(simplify2array(bars), c(2, 3, 1)))
}

plain_shares <- function(p, total, cut) {
  groups <- list(total == cut, total >= cut, TRUE)
  bars <- lapply(groups, function(own) plain_bar(p, p[own, ]))
  column <- function(name, self) {
    as_long(c(list(self), lapply(bars, `[[`, name)))
  }
  cbind(
    column("share", p / rowSums(p)),
    low = column("low", NA * p)$Freq, high = column("high", NA * p)$Freq,
    weakest = rep(max.col(-p, "first"), each = 4 * ncol(p))
  )
}

# With the bootstrap of each group's centre, but not yet each share's limits.
plain_median_shares <- function(p, total, cut) {
  medians <- function(rows) apply(p[rows, ], 2, median)
  bars <- lapply(list(total == cut, total >= cut, total >= 0), function(own) {
    replicate(1000, medians(sample(which(own), replace = TRUE)))
    proportions(sweep(p, 2, medians(own)) + 1, 1)
  })
  as_long(c(list(p / rowSums(p)), bars))
}

# The chance that each domain lies 0.25 SD below the candidate's mean, from
# Wainer's augmented subscores: the simplest rule that names a weakness.
plain_weaknesses <- function(items, q) {
  z <- scale(plain_subscores(items, q))
  observed <- cov(z, use = "pairwise")
  true <- observed - diag(1 - plain_alpha(as.matrix(items), q))
  slopes <- solve(observed, true)
  deviation <- diag(ncol(q)) - 1 / ncol(q)
  error <- diag(deviation %*% (true - true %*% slopes) %*% deviation)
  pnorm(t((-0.25 - t(z %*% slopes %*% deviation)) / sqrt(abs(error))))
}

plain_chart <- function(shares) {
  ggplot2::ggplot(shares, ggplot2::aes(.data$share, .data$bar)) +
    ggplot2::geom_col(ggplot2::aes(fill = .data$attribute))
}

plain_alpha <- function(x, q) {
  covariance <- cov(x, use = if (anyNA(x)) "pairwise" else "everything")
  variances <- diag(crossprod(q, covariance %*% q))
  colSums(q) / (colSums(q) - 1) * (1 - c(diag(covariance) %*% q) / variances)
}

plain_subscores <- function(items, q) {
  apply(q == 1, 2, function(own) rowMeans(items[own], na.rm = TRUE))
}

plain_split_half <- function(items, q) {
  odd <- seq_len(nrow(q)) %% 2
  a <- plain_subscores(items, q * odd)
  b <- plain_subscores(items, q * (1 - odd))
  pooled <- function(a, b) {
    sum(diag(cov(a, b))) / sqrt(sum(diag(cov(a))) * sum(diag(cov(b))))
  }
  r <- c(
    cor(rowMeans(a), rowMeans(b)), pooled(a - rowMeans(a), b - rowMeans(b)),
    pooled(a, b)
  )
  2 * r / (1 + r)
}

# The likelihood-ratio statistics: uniform, then non-uniform.
plain_dif <- function(data, scores, groups, bends = NULL) {
  misfit <- function(...) {
    deviance(glm(reformulate(c(..., bends), "passed"), binomial, data))
  }
  main <- misfit(scores, groups)
  t(vapply(groups, function(group) {
    c(
      misfit(scores, setdiff(groups, group)) - main,
      main - misfit(scores, groups, paste0(scores, ":", group))
    )
  }, numeric(2)))
}

dif_statistics <- function(study) {
  as.matrix(tidy(study)[c("statistic_uniform", "statistic_nonuniform")])
}

plain_hosmer_lemeshow <- function(model) {
  p <- fitted(model)
  tenth <- cut(p, unique(quantile(p, 0:10 / 10)), include.lowest = TRUE)
  sums <- aggregate(cbind(y = model$y, p, n = 1), list(tenth), sum)
  sum((sums$y - sums$p)^2 / (sums$p * (1 - sums$p / sums$n)))
}
