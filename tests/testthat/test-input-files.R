read_text <- function(text, ...) {
  path <- withr::local_tempfile(fileext = ".csv")
  writeBin(if (is.raw(text)) text else charToRaw(text), path)
  read_exam_file(path, ...)
}

clean <- data.frame(
  id = c("007", "1E5", "123456789012345678"), `00592` = c(1L, 0L, NA),
  `Item 2` = c(0L, 1L, 1L),
  check.names = FALSE
)
lines <- c("id,00592,Item 2", "007,1,0", "1E5,0,1", "123456789012345678,,1")
join <- function(lines, end = "\n") paste0(lines, end, collapse = "")

test_that("files as people save them give the clean file's table", {
  variants <- list(
    join(lines),
    join(lines, "\r\n"),
    join(gsub(",", ";", lines)),
    join(gsub(",", "\t", lines)),
    paste0("\ufeff", join(lines)),
    join(lines, "\n\n"),
    join(c(lines[1:2], ",,", lines[3:4], ",,")),
    join(c(" ", lines[1:2], " \t ", lines[3:4], "  ")),
    join(c(lines[1:2], "  ", lines[3:4]), "\r\n"),
    join(lines, "\r"),
    join(paste0(lines, ",")),
    join(gsub(",", " , ", lines)),
    join(c("Spring sitting", "", lines)),
    join(c("Spring sitting,,", ",,", lines))
  )
  for (text in variants) expect_identical(read_text(text), clean)
})

test_that("decimal commas are never read as other numbers", {
  text <- "id;score\na;1,5\nb;2\n"
  expect_identical(read_text(text, dec = ",")$score, c(1.5, 2))
  expect_identical(read_text(text)$score, c("1,5", "2"))
})

test_that("a file that would lose rows or letters is refused with the cause", {
  body <- c("id,a,b", paste0(1:20, ",1,0"))
  expect_refusal(read_text(join(replace(body, 12, "11,1"))), "line 12")
  expect_refusal(read_text(join(replace(body, 21, "20,1"))), "20,1")
  expect_refusal(read_text(join(body[-1])), "column names")
  expect_refusal(read_text(join(body[1])), "no rows")
  expect_refusal(read_text(""), "Can't read")
  expect_refusal(read_text("echo id,a"), "no rows")
  utf16 <- iconv(join(body), "UTF-8", "UTF-16LE", toRaw = TRUE)[[1]]
  expect_refusal(read_text(utf16), "not in UTF-8")
  expect_refusal(read_exam_file("no such file"), "There is no file")
  latin <- c(charToRaw("id,a\nZo"), as.raw(0xeb), charToRaw(",1\n"))
  expect_refusal(read_text(latin), "not in UTF-8")
  expect_identical(read_text(latin, encoding = "Latin-1")$id, "Zo\u00eb")
})

test_that("written text stays text, and files are replaced only on request", {
  path <- withr::local_tempfile()
  write_exam_file(data.frame(id = c("=1+1", "007"), x = c(-1, 1e5)), path)
  expect_identical(
    read_exam_file(path),
    data.frame(id = c("'=1+1", "007"), x = c(-1L, 100000L))
  )
  expect_refusal(write_exam_file(clean, path), "exists already")
  write_exam_file(clean, path, overwrite = TRUE)
  expect_identical(read_exam_file(path), clean)
})

test_that("Excel, SPSS, SAS and Stata files give the text file's table", {
  skip_if_not_installed("haven")
  skip_if_not_installed("readxl")
  skip_if_not_installed("writexl")
  table <- data.frame(
    id = c("007", "Zo\u00eb", "123456789012345678"), Q1 = c("A", NA, "c"),
    Q2 = c(1L, NA, 100000L), score = c(0.1, 46.5, NA)
  )
  writers <- list(
    .xlsx = writexl::write_xlsx, .SAV = haven::write_sav,
    .dta = haven::write_dta,
    .xpt = function(x, path) haven::write_xpt(x, path, name = "exam")
  )
  for (extension in names(writers)) {
    path <- withr::local_tempfile(fileext = extension)
    writers[[extension]](table, path)
    expect_identical(read_exam_file(path), table)
    writeLines("id,a", path)
    expect_refusal(read_exam_file(path), "Can't read")
  }
  sas <- system.file("examples/iris.sas7bdat", package = "haven")
  expect_equal(read_exam_file(sas)[[1]], iris[[1]])
})

test_that("a sheet may be chosen, and may have a title above its header", {
  skip_if_not_installed("readxl")
  skip_if_not_installed("writexl")
  path <- withr::local_tempfile(fileext = ".xlsx")
  cells <- data.frame(c("Spring", NA, "id", "007"), c(NA, NA, "score", "1,5"))
  writexl::write_xlsx(list(a = cells, b = cells), path, col_names = FALSE)
  expect_message(read_exam_file(path), "first of 2 sheets")
  expect_identical(
    read_exam_file(path, sheet = "b", dec = ","),
    data.frame(id = "007", score = 1.5)
  )
  expect_refusal(read_exam_file(path, sheet = "c"), "'c' not found")
})

test_that("a short row near the top never costs the header", {
  q <- c("item,domain", "E1", paste0("E", 2:20, ",reading"))
  expect_refusal(read_text(join(q)), "Row 2 .* too few cells")
})

test_that("identifiers keep zeros and quotes; items may count from 0", {
  text <- "id,0,1,2,3\n2024.0010,1,0,1,1\n\"O\"\"B\",0,1,1,0\n"
  expect_identical(read_text(text)$id, c("2024.0010", "O\"B"))
  expect_identical(read_text("no,a\n1.10,1\n1.2,0\n")$no, c("1.10", "1.2"))
})

test_that("a spreadsheet's row of totals is no candidate and no item", {
  for (total in c("Total,,", "TOTAL:,1,2", ",Grand total,2")) {
    expect_message(table <- read_text(join(c(lines, total, ",,"))), "last row")
    expect_identical(table, clean)
  }
  scales <- c("scale,id", "part,1", "Total,1", "part,2", "Total,2")
  expect_identical(nrow(read_text(join(scales))), 4L)
})

test_that("a column that begins with 0 and 1 keeps whatever comes later", {
  for (late in c("A", "01", "123456789012345678", "2.5")) {
    cells <- c(rep(0:1, 5000), late, rep(0:1, 300))
    table <- read_text(join(c("id,x", paste0(seq_along(cells), ",", cells))))
    expect_identical(as.character(table$x), cells)
  }
  titled <- read_text(join(c("Spring,,,", "id,0,1,2", "a,1,0,1")))
  expect_identical(unlist(titled[-1]), c(`0` = 1L, `1` = 0L, `2` = 1L))
})

test_that("a header with blank names never silently costs a row", {
  corner <- expect_silent(read_text(join(c(",key", "i1,A", "i2,B"))))
  expect_identical(
    unname(corner),
    unname(data.frame(c("i1", "i2"), c("A", "B")))
  )
  expect_identical(names(corner), c("", "key"))
  expect_message(read_text(join(c("id,,", "a,B,C", "b,C,A"))), "id.* title")
})
