# Where reports go. Each is made in a hidden folder beside its place, and moved
# there only when whole.

# Capitals, digits, - and _ name a file as they are. Any other identifier also
# gets its hash, so that no two share a file where case is ignored, whichever
# batches they come in.
report_names <- function(ids, extension) {
  text <- enc2utf8(id_text(ids))
  odd <- !grepl("^[A-Z0-9_-]{1,60}\\z", text, perl = TRUE)
  text[odd] <- paste0(
    substr(gsub("[^A-Za-z0-9_-]+", "_", text[odd], perl = TRUE), 1, 40), ".",
    substr(cli::hash_sha256(text[odd]), 1, 16)
  )
  sprintf("report-%s.%s", text, extension)
}

prepare_folder <- function(dir, files, overwrite, call) {
  dir.create(dir, recursive = TRUE, showWarnings = FALSE)
  if (!dir.exists(dir)) {
    abort_input("Can't make the folder {.file {dir}}.", call)
  }
  for (file in utils::head(files[file.exists(files)], 1)) {
    check_writable(file, overwrite, call)
  }
}

# The folder lasts until `frame` ends.
local_staging <- function(dir, call, frame = caller_env()) {
  staging <- tempfile(".examlens-", path.expand(dir))
  if (!dir.create(staging, showWarnings = FALSE)) {
    abort_input("Can't write in the folder {.file {dir}}.", call)
  }
  withr::defer(unlink(staging, recursive = TRUE, expand = FALSE), frame)
  staging
}

write_utf8 <- function(text, path) {
  writeLines(enc2utf8(text), path, useBytes = TRUE)
}

# A full disk cuts a file short without a word from the device.
publish <- function(staged, files, call) {
  whole <- vapply(staged, ends_properly, TRUE)
  moved <- all(whole) && all(suppressWarnings(file.rename(staged, files)))
  if (!moved) {
    abort_input(
      "Can't write {.file {files[file.exists(staged) | !whole][1]}}. Is it open
       elsewhere, or is the disk full?",
      call
    )
  }
}

ends_properly <- function(path) {
  size <- file.size(path)
  if (is.na(size)) {
    return(FALSE)
  }
  connection <- file(path, "rb")
  on.exit(close(connection))
  seek(connection, max(size - 12, 0))
  length(grepRaw("%%EOF|</html>", readBin(connection, "raw", 12))) > 0
}

check_writable <- function(path, overwrite, call = caller_env()) {
  if (!dir.exists(dirname(path))) {
    abort_input("There is no folder {.file {dirname(path)}}.", call)
  }
  if (file.exists(path) && !overwrite) {
    abort_input(
      c(
        "{.file {path}} exists already.",
        i = "Replace it with {.code overwrite = TRUE}, or choose another name."
      ),
      call
    )
  }
}
