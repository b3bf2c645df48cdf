# Simulated candidates' backgrounds, to the margins of Tables 2 and 3 of Gong
# (2012). The cohort is a mixture of people like those who failed that exam and
# people like those who passed.

cohort_sizes <- c(369, 2275)

# For each factor: its `levels`, how many of each kind had the `second`, and how
# closely it goes with long years since graduation.
cohort_factor <- function(levels, second, link) {
  list(levels = levels, second = second, link = link)
}
cohort_factors <- list(
  gender = cohort_factor(c("female", "male"), c(254, 1025), 0.1),
  language = cohort_factor(c("English", "French"), c(15, 383), -0.3),
  attempt = cohort_factor(c("first", "repeat"), c(124, 167), 0.4),
  training = cohort_factor(c("Canada", "other"), c(227, 306), 0.8),
  university = cohort_factor(c("Canada", "other"), c(279, 486), 0.9)
)
cohort_years <- list(mean = c(11.33, 3.17), sd = c(9.22, 5.29))

osce_people <- function(n, call) {
  if (!is.data.frame(n)) {
    return(draw_cohort(check_whole(n, min = 50, max = 1e7, call = call)))
  }
  usable <- vapply(n, function(x) {
    (nlevels(x) == 2 || is.numeric(x)) && all(is.finite(x))
  }, TRUE)
  if (nrow(n) < 50 || ncol(n) == 0 || !all(usable)) {
    abort_input(
      "A data frame {.arg n} must have 50 rows or more, of two-level factors and
       numbers with none missing.",
      call
    )
  }
  list2DF(as.list(n))
}

draw_cohort <- function(n) {
  failing <- round(n * cohort_sizes[1] / sum(cohort_sizes))
  people <- stack_tables(Map(draw_kind, 1:2, c(failing, n - failing)))
  list2DF(lapply(people, `[`, sample.int(n)))
}

draw_kind <- function(kind, n) {
  seniority <- stats::rnorm(n)
  # Ranks, so that margins are met exactly.
  ranks <- function(link) {
    trait <- link * seniority + sqrt(1 - link^2) * stats::rnorm(n)
    (order(order(trait)) - 0.5) / n
  }
  factors <- lapply(cohort_factors, function(factor) {
    share <- factor$second[kind] / cohort_sizes[kind]
    structure(
      1L + (ranks(factor$link) > 1 - share),
      levels = factor$levels, class = "factor"
    )
  })
  years <- 1 + whole_gamma(
    ranks(0.9), cohort_years$mean[kind] - 1, cohort_years$sd[kind], 38
  )
  precocity <- ranks(0)
  graduation <- numeric(n)
  for (own in split(seq_len(n), as.integer(years))) {
    delay <- 5.25 - 0.075 * years[own[1]]
    graduation[own] <- 22 + whole_gamma(precocity[own], delay, 2.5, 42)
  }
  c(
    factors["gender"], list(age = pmin(graduation + years, 64)), factors[-1],
    list(years = years)
  )
}

# Gamma quantiles, rounded and at `most` so large. A table of the few possible
# values is far quicker than inverting the distribution for each `p`.
whole_gamma <- function(p, mean, sd, most) {
  halves <- seq_len(most) - 0.5
  findInterval(p, stats::pgamma(halves, (mean / sd)^2, mean / sd^2))
}
