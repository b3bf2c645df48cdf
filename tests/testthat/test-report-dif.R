dif_page <- function(study) {
  file <- dif_report(study, withr::local_tempfile(fileext = ".html"))
  gsub("data:image[^\"]*", "", paste(readLines(file), collapse = ""))
}

test_that("a level in which everyone failed does not show it", {
  data <- osce$candidates
  failed <- which(data$status == "fail")[1:7]
  data$site <- replace(rep("main", nrow(data)), failed, "annex")
  page <- dif_page(dtf_exam(data, status ~ rapport, ~ gender + site))
  expect_match(page, "annex</td>(<td class=\"number\">suppressed</td>){3}")
  expect_false(grepl(">7<|2,637|>0[.]000<", page))
})

test_that("raw and adjusted p-values stand side by side", {
  study <- dtf_exam(osce$candidates, status ~ rapport, ~ gender + age)
  p <- tidy(study)[1, c("p_nonuniform", "p_nonuniform_adjusted")]
  expect_match(
    dif_page(study), sprintf(">%.4f (%.4f)<", p[[1]], p[[2]]),
    fixed = TRUE
  )
})
