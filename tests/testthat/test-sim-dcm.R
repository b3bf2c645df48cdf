test_that("simulated responses follow the truth that comes with them", {
  q <- rbind(c(1, 0), c(1, 1))
  exam <- sim_dcm(40000, q, prevalence = c(0.3, 0.6), seed = 1)
  mastery <- exam$truth$mastery
  expect_near(colMeans(mastery[-1]), c(0.3, 0.6), 0.01)
  both <- pbivnorm::pbivnorm(qnorm(0.3), qnorm(0.6), 0.5)
  expect_near(mean(mastery$A1 * mastery$A2), both, 0.01)
  truth <- exam$truth$items[exam$truth$items$item == "Item2", ]
  rates <- tapply(exam$responses$Item2, paste0(mastery$A1, mastery$A2), mean)
  expect_near(rates[truth$profile], truth$probability, 0.03)
})

test_that("a seed repeats the exam and leaves the caller's stream alone", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_identical(sim_dcm(9, diag(2), seed = 2), sim_dcm(9, diag(2), seed = 2))
  expect_identical(.Random.seed, before)
})

test_that("the bundled exam matches its description", {
  expect_identical(dim(licensure$responses), c(8940L, 61L))
  expect_equal(unname(colSums(licensure$qmatrix)), c(9, 23, 5, 8, 15))
  expect_near(mean(rowSums(licensure$responses[-1]) >= 47), 0.91, 0.005)
})

test_that("each model's probabilities have that model's form", {
  success <- function(model) {
    sim_dcm(1, rbind(c(1, 1)), model, seed = 1)$truth$items$probability
  }
  ends <- range(success("lcdm"))
  expect_equal(success("dina"), ends[c(1, 1, 1, 2)])
  expect_equal(success("dino"), ends[c(1, 2, 2, 2)])
  links <- list(acdm = identity, crum = qlogis, rrum = log)
  for (model in names(links)) {
    linked <- links[[model]](ends)
    expect_equal(
      links[[model]](success(model)),
      c(linked[1], rep(mean(linked), 2), linked[2])
    )
  }
})

test_that("nobody masters an attribute without its prerequisite", {
  exam <- sim_dcm(500, diag(2), hierarchy = list(c("A1", "A2")), seed = 1)
  profiles <- paste0(exam$truth$mastery$A1, exam$truth$mastery$A2)
  expect_setequal(profiles, c("00", "10", "11"))
})

test_that("exams too large to hold, and effects given twice, are refused", {
  expect_refusal(sim_dcm(1e9, diag(2)), "GB of memory")
  expect_refusal(sim_osce(1e5, 1000), "GB of memory")
  twice <- data.frame(item = c(2, 2), uniform = 1:2)
  expect_refusal(sim_irt(10, 3, dif = twice), "distinct items.*Row 2")
})
