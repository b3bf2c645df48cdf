answers <- data.frame(
  id = c("007", "008", "009", "010"), total = c(2, 1, 0, NA),
  Q1 = c("a", " B ", "A", NA), Q2 = c("C", "b", "AC", ""),
  Q3 = c("D", "", "n/p", NA), Q4 = c("A", "B", "C", NA)
)
key <- c(Q1 = "A", Q2 = "B|C", Q3 = "D", Q4 = "pretest")
expected <- data.frame(
  answers[1:2],
  Q1 = c(1L, 0L, 1L, NA), Q2 = c(1L, 1L, 0L, NA), Q3 = c(1L, 0L, NA, NA),
  Q4 = NA_integer_
)
score <- function(...) suppressMessages(score_responses(...))

test_that("every form of key gives the same scores", {
  keys <- list(
    key, list(q1 = "a", Q2 = c("b", "c"), Q3 = "D", Q4 = "Withdrawn"),
    as.data.frame(as.list(c(id = "KEY", key))),
    data.frame(Question = names(key), right = sub("[|]", " or ", key)),
    data.frame(
      item = c("Q4", "Q2", "Q2", "Q1", "Q3", "Q9"),
      key = c("A", "B", "C", "A", "D", NA),
      status = c("Pretest", NA, "", "scored", "operational", "withdrawn")
    )
  )
  for (each in keys) {
    expect_identical(score(answers, each, not_presented = "N/P"), expected)
  }
  expect_identical(
    score(answers[-2], unname(key), not_presented = "n/p"), expected[-2]
  )
})

test_that("omitted and not presented are kept apart, and counted", {
  found <- score(answers, key, omitted = "missing", omit_codes = "n/p")
  expect_identical(found$Q3, c(1L, NA, NA, NA))
  found <- score(answers, key, omit_codes = "n/p")
  expect_identical(found$Q3, c(1L, 0L, 0L, NA))
  found <- score(answers, key, omit_codes = "n/p", not_presented = "")
  expect_identical(found$Q3, c(1L, NA, 0L, NA))
  notes <- capture_messages(score_responses(answers, key, omit_codes = "n/p"))
  expect_match(toString(notes), "pretest: Q4.*2 omitted.*1 candidate unscored")
  booklets <- data.frame(Q1 = rep(c("A", NA), 20), Q2 = "B")
  expect_refusal(score(booklets, c(Q1 = "A", Q2 = "B")), "Did they see it")
})

test_that("digits, words, several marks and labelled codes are scored", {
  skip_if_not_installed("haven")
  sheet <- data.frame(
    a = c(1, 2, 2), b = c("true", "False", "TRUE"), c = c("c, a", "A", "AC")
  )
  sheet$d <- haven::labelled_spss(c(2, 8, 9), c(A = 1, B = 2), na_values = 8:9)
  found <- score(sheet, list(a = 2, b = TRUE, c = "AC", d = "B"),
    not_presented = 9
  )
  expect_identical(
    unlist(found, use.names = FALSE),
    c(0L, 1L, 1L, 1L, 0L, 1L, 1L, 0L, 1L, 1L, 0L, NA)
  )
})

test_that("what could be scored wrongly in silence is refused", {
  expect_refusal(score(answers, key), "\"Q3\" has \"n/p\" in row 3")
  expect_refusal(score(data.frame(Q1 = 1:4), key[1]), "options are A, B")
  expect_refusal(score(answers, c(Q1 = "")), "\"Q1\" has no key")
  expect_refusal(score(answers, key[4]), "no item to score")
  expect_refusal(score(answers, c(Q7 = "A")), "no column for 1 item: Q7")
  expect_refusal(score(answers, c("A", "B")), "2 unnamed entries for 5")
  expect_refusal(score(answers, key, not_presented = "d"), "only one of")
  table <- data.frame(item = "Q1", key = "A")
  expect_refusal(score(answers, cbind(table, status = "trial")), "\"trial\"")
  expect_refusal(score(answers, cbind(table, key2 = "B")), "\"key2\"")
  expect_refusal(score(answers, cbind(table, type = "Pretest")), "\"type\"")
  singles <- data.frame(Q1 = rep(c("A", "C"), 20))
  expect_refusal(score(singles, c(Q1 = "AC")), "asks for several marks")
  pairs <- data.frame(Q1 = rep("A,C", 40))
  expect_refusal(score(pairs, c(Q1 = "A,C")), "asks for one mark")
})

test_that("a withdrawn item counts in no score, though the Q-matrix lists it", {
  sheet <- licensure$responses[1:500, ]
  sheet[-1] <- lapply(sheet[-1], function(x) c("C", "B")[x + 1])
  keys <- replace(setNames(rep("B", 60), names(sheet)[-1]), 7, "withdrawn")
  fit <- suppressMessages(dcm_fit(score(sheet, keys), licensure$qmatrix))
  expect_equal(
    rdp(fit)$score, unname(rowSums(licensure$responses[1:500, -c(1, 8)]))
  )
})
