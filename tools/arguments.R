# The command line of run.R.

usage <- "Usage: Rscript tools/run.R [RESPONSES.csv Q.csv] [options]

With no files, the bundled simulated exam is analysed.

  --cut NUMBER     the lowest passing score; profiles are for those below it
  --key FILE       score answers against this key (columns item, key, status)
  --omitted HOW    with --key, a blank is wrong (the default) or missing
  --omit CODE      with --key, a code for an omitted answer
  --unseen CODE    with --key, a code for an item that was not presented
  --passed COLUMN  official decisions (default: the score reaches the cut)
  --format NAME    reports as pdf (the default), html, or combined (one PDF)
  --language CODE  en (the default), fr, or a language in the wording file
  --wording FILE   the board's name, logo, domain descriptions and words
  --out DIR        the folder for the results (default: a new examlens-output)
  --id COLUMN      the column of identifiers, if it is not called id
  --score COLUMN   official scores (default: the number of right answers)
  --band NUMBER    minimum passers score up to this much above the cut
  --encoding NAME  UTF-8 (the default) or Latin-1
  --dec MARK       the decimal mark, . (the default) or ,
  --force          write reports even if the form is not fit for reporting
  --overwrite      replace results that are in the folder already"

parse_arguments <- function(words) {
  words <- unlist(regmatches(
    words, regexpr("^--[a-z]+\\K=", words, perl = TRUE),
    invert = TRUE
  ))
  options <- list(
    words = words, files = character(), band = 0, encoding = "UTF-8", dec = "."
  )
  while (length(words) > 0) {
    name <- sub("^--", "", words[1])
    if (name == words[1]) {
      options$files <- c(options$files, name)
    } else if (name %in% c("force", "overwrite", "help")) {
      options[[name]] <- TRUE
    } else {
      options[[name]] <- option_value(name, words[2])
      words <- words[-1]
    }
    words <- words[-1]
  }
  if (!length(options$files) %in% c(0, 2)) {
    stop("Give two files, the responses and the Q-matrix.\n\n", usage)
  }
  if (length(options$files) == 0 && !is.null(options$key)) {
    stop("--key needs two files, the answers and the Q-matrix.")
  }
  options
}

option_value <- function(name, word) {
  if (!grepl(paste0("\n  --", name, " "), usage, fixed = TRUE)) {
    stop("There is no option --", name, ".\n\n", usage)
  }
  if (is.na(word) || startsWith(word, "--")) {
    stop("--", name, " needs a value.")
  }
  if (name == "format" && !word %in% c("pdf", "html", "combined")) {
    stop("--format must be pdf, html or combined, not ", word, ".")
  }
  if (!name %in% c("cut", "band")) {
    return(word)
  }
  number <- suppressWarnings(as.numeric(word))
  if (is.na(number)) stop("--", name, " must be a number, not ", word, ".")
  number
}
