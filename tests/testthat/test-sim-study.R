test_that("a study stacks each replicate beside its condition", {
  table <- as.data.frame(small_study())
  expect_named(table, c(
    "n", "truth", "replicate", "estimate", "conf.low", "conf.high", "p.value"
  ))
  expect_equal(table$n, rep(c(5, 20, 5, 20), each = 5))
  expect_equal(table$replicate, rep(1:5, 4))
  expect_equal(anyDuplicated(table$estimate), 0)
  expect_identical(tidy(small_study()), table)
})

test_that("the seed alone decides results, and the caller's stays as it was", {
  expected <- small_study()
  withr::local_seed(3, .rng_kind = "L'Ecuyer-CMRG")
  before <- list(.Random.seed, options())
  expect_identical(small_study(), expected)
  expect_identical(list(.Random.seed, options()), before)
  expect_false(identical(small_study(seed = 2)$analyses, expected$analyses))
  drawn <- small_study(seed = NULL)
  expect_identical(small_study(seed = drawn$seed), drawn)
})

test_that("a replicate that changes the generator changes no other", {
  meddling <- function(data, condition) {
    RNGkind("Wichmann-Hill", "Box-Muller")
    test_mean(data, condition)
  }
  before <- RNGkind()
  expect_identical(small_study(analyse = meddling), small_study())
  expect_identical(RNGkind(), before)
})

test_that("errors and warnings are recorded with a seed that repeats them", {
  fussy <- function(data, condition) {
    if (data[1] > 1) stop("first is {", round(data[1], 6), "}")
    if (data[1] < 0) warning("negative")
    data.frame(first = data[1])
  }
  expect_warning(study <- small_study(analyse = fussy), "of 20 replicates fail")
  first <- small_study(analyse = function(x, ...) data.frame(x = x[1]))
  first <- first$analyses$x
  expect_equal(study$analyses$first, first[first <= 1])
  expect_equal(
    c(table(study$problems$type)),
    c(error = sum(first > 1), warning = sum(first < 0))
  )
  problem <- study$problems[1, ]
  data <- withr::with_seed(
    problem$seed, draw_sample(study$conditions[problem$condition, ])
  )
  expect_error(fussy(data), problem$message, fixed = TRUE)
  expect_output(print(study), "warned, most often with: negative")
})

test_that("a message in a broken encoding is recorded too", {
  expect_warning(small_study(function(x) stop("caf\xe9")), "20 of 20 .* caf")
})

test_that("a study in which everything fails still prints and says why", {
  expect_warning(
    study <- small_study(analyse = function(data, condition) 1),
    "20 of 20 .* must return\\s+a\\s+data\\s+frame"
  )
  expect_equal(nrow(as.data.frame(study)), 0)
  expect_equal(nrow(summary(study)), 0)
  expect_output(print(study), "20 of 20")
  expect_error(autoplot(study), "no numeric result")
})

test_that("conditions may hold factors and lists", {
  conditions <- expand.grid(size = c("large", "small"), lengths = list(1:2, 3))
  study <- sim_study(conditions, identity, function(data, condition) {
    data.frame(n = c(small = 1, large = 2)[data$size] * sum(data$lengths[[1]]))
  }, 1, 1)
  expect_equal(study$analyses$n, c(6, 3, 6, 3))
  expect_identical(as.data.frame(study)$size, conditions$size)
  expect_output(print(study), "1, 2")
  methods <- list(method = list(middle = stats::median, top = max))
  study <- sim_study(methods, function(condition) 1:3, function(x, condition) {
    data.frame(found = condition$method[[1]](x))
  }, 1, 1)
  expect_output(print(study), "middle +found +2.*top +found +3")
})

test_that("analyses may differ in their rows and columns", {
  study <- sim_study(list(k = 0:2), identity, function(data, condition) {
    table <- data.frame(k = data$k, replicate = 9, when = 1)
    if (data$k == 2) table <- cbind(table[1:2], when = .Date(0), extra = 1:2)
    table[seq_len(data$k), ]
  }, 1, 1)
  expect_equal(as.data.frame(study), data.frame(
    k = c(1, 2, 2), replicate = 1, replicate.1 = 9,
    when = c("1", "1970-01-01", "1970-01-01"), extra = c(NA, 1, 2)
  ))
})

test_that("bad arguments are named", {
  run <- function(conditions) sim_study(conditions, draw_sample, test_mean)
  expect_error(run(1:3), "`conditions` must be a data frame or a named list")
  expect_error(run(list(1:3)), "distinct\\s+names")
  expect_error(run(list(replicate = 1)), "replicate")
  expect_error(run(data.frame(n = numeric())), "no condition")
  expect_error(small_study("rnorm"), "`generate` must be a function")
  expect_error(small_study(analyse = function(x) x), "not a function\\(x\\)")
  expect_error(small_study(replicates = 0), "`replicates` must be a whole")
  expect_error(small_study(replicates = 1e9), "GB of memory")
  expect_error(small_study(seed = "a"), "`seed` must be")
  expect_error(small_study(dir = 1), "`dir` must be")
})
