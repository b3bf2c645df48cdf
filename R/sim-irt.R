#' Simulate an exam from a two-parameter logistic model
#'
#' Each item measures one of some equicorrelated standard normal traits, and is
#' answered rightly with log odds `slope * (trait - difficulty)`. Candidates
#' belong to a reference or a focal group.
#'
#' @param n A whole number of candidates.
#' @param items A whole number of items; or one for each trait, with the traits'
#'   names if they have any.
#' @param correlation A number from 0 to 1: the correlation of the traits.
#' @param slope,difficulty Two numbers each: the range within which each item's
#'   is drawn uniformly.
#' @param focal A number from 0 to 1: the share of candidates in the focal
#'   group.
#' @param gap A number: how many standard deviations the focal group lies below
#'   the reference group, on every trait.
#' @param dif A data frame of planted effects, or `NULL`. It has the `item`'s
#'   name or number, and any of: `uniform`, added to the focal group's log odds;
#'   `crossing`, added to its slope; and `slope` and `difficulty`, to use in
#'   place of drawn ones.
#' @param seed A whole number, or `NULL` to draw from R's random numbers.
#' @return A list: `responses`, a data frame with `id`, `group` and a column for
#'   each item; `qmatrix`, a matrix of items by traits; and `truth`, which holds
#'   `traits` (`id`, then a column for each) and `items` (`item`, `trait`,
#'   `slope`, `difficulty`, `uniform` and `crossing`).
#' @examples
#' exam <- sim_irt(500, c(algebra = 8, geometry = 6), gap = 0.5, seed = 1)
#' head(exam$truth$items)
#' @export
sim_irt <- function(n, items = 60, correlation = 0.8, slope = c(0.5, 2),
                    difficulty = c(-2, 2), focal = 0.5, gap = 0, dif = NULL,
                    seed = NULL) {
  call <- environment()
  n <- check_whole(n, min = 1)
  q <- trait_qmatrix(items, call)
  check_number(correlation, 0, 1)
  check_number(focal, 0, 1)
  check_number(gap)
  check_range(slope)
  check_range(difficulty)
  check_memory(4 * n * nrow(q), "So large an exam")
  with_seed(seed, {
    parameters <- plant_in_items(draw_items(q, slope, difficulty), dif, call)
    is_focal <- sample.int(n) <= round(focal * n)
    traits <- sqrt(correlation) * stats::rnorm(n) - gap * is_focal +
      sqrt(1 - correlation) * matrix(stats::rnorm(n * ncol(q)), n)
    traits <- matrix_columns(traits, colnames(q))
    people <- list(
      id = seq_len(n),
      group = factor(is_focal + 1L, 1:2, c("reference", "focal"))
    )
    list(
      responses = list2DF(
        c(people, draw_answers(parameters, traits, is_focal))
      ),
      qmatrix = q,
      truth = list(
        traits = list2DF(c(people["id"], traits)),
        items = parameters
      )
    )
  })
}

check_range <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.numeric(x) || length(x) != 2 || !all(is.finite(x))) {
    abort_argument(x, "two numbers", arg, call)
  }
}

trait_qmatrix <- function(items, call) {
  if (!is.numeric(items) || length(items) == 0) {
    abort_argument(items, "whole numbers of items", "items", call)
  }
  lapply(items, check_whole, min = 1, arg = "items", call = call)
  check_item_count(sum(items), call)
  traits <- rlang::names2(items)
  traits[traits == ""] <- paste0("Trait", which(traits == ""))
  q <- outer(rep(seq_along(items), items), seq_along(items), `==`) + 0L
  dimnames(q) <- list(paste0("Item", seq_len(nrow(q))), make.unique(traits))
  q
}

draw_items <- function(q, slope, difficulty) {
  new_table(
    item = rownames(q), trait = colnames(q)[max.col(q, "first")],
    slope = stats::runif(nrow(q), min(slope), max(slope)),
    difficulty = stats::runif(nrow(q), min(difficulty), max(difficulty)),
    uniform = numeric(nrow(q)), crossing = numeric(nrow(q))
  )
}

plant_in_items <- function(items, dif, call) {
  if (is.null(dif)) {
    return(items)
  }
  effects <- c("uniform", "crossing", "slope", "difficulty")
  check_planted(dif, "item", effects, call)
  rows <- planted_rows(dif$item, items$item, "item", call)
  check_each(dif$item, duplicated(rows), "dif$item", "distinct items", call)
  given <- intersect(effects, names(dif))
  items[rows, given] <- as.list(dif)[given]
  items
}

draw_answers <- function(items, traits, is_focal) {
  lapply(rlang::set_names(seq_len(nrow(items)), items$item), function(j) {
    trait <- traits[[items$trait[j]]]
    favour <- 0
    if (items$uniform[j] != 0 || items$crossing[j] != 0) {
      distance <- trait - items$difficulty[j]
      favour <- is_focal * (items$uniform[j] + items$crossing[j] * distance)
    }
    # As one expression this reuses its memory, which saves a third of the time.
    as.integer(
      (1 + exp(items$slope[j] * (items$difficulty[j] - trait) - favour)) *
        stats::runif(length(trait)) < 1
    )
  })
}
