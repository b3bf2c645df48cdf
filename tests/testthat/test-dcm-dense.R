# Sizes on both sides of a panel's width.
sizes <- c(1, 127, 128, 129, 300)

test_that("products and inverses agree with R's, on any number of threads", {
  withr::local_seed(1)
  for (size in sizes) {
    x <- matrix(stats::rnorm(400 * size), 400)
    square <- multiply(t(x), x, 2L)
    expect_near(square, crossprod(x), 1e-10)
    inverse <- cpp_dense_inverse(square, 2L)
    expect_near(inverse, solve(square), 1e-12)
    expect_identical(cpp_dense_inverse(square, 1L), inverse)
    square[size, size] <- 0
    expect_null(cpp_dense_inverse(square, 1L))
  }
  expect_identical(multiply(matrix(0, 2, 0), matrix(0, 0, 3)), matrix(0, 2, 3))
})

test_that("a regression's rank and residuals agree with qr()'s", {
  withr::local_seed(1)
  for (size in sizes) {
    x <- matrix(stats::rnorm(700 * size), 700)
    mixed <- x %*% matrix(stats::rnorm(size * 140), size)
    x <- cbind(x * 1e-6, mixed, 0)[, sample.int(size + 141)]
    y <- stats::rnorm(700)
    found <- cpp_dense_regress(cbind(x, y), 1e-6, 2L)
    expect_identical(found$rank, as.integer(size))
    expect_equal(found$residual_squares, sum(qr.resid(qr(x, 1e-6), y)^2))
  }
})

test_that("the classes' directions have an information of 1", {
  p <- c(0.2, 1e-9, 0.05, 0.3)
  directions <- multinomial_directions(p, 500)
  curvature <- 500 * (diag(p) - tcrossprod(p))
  free <- directions[[1]]
  expect_near(crossprod(free, curvature %*% free), diag(3), 1e-12)
  expect_identical(c(directions[[2]]), c(0, 1, 0, 0))
})
