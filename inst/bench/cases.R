# The simulated exams on which fitting is timed, and three real ones.

simple_qmatrix <- function(lengths) {
  diag(length(lengths))[rep(seq_along(lengths), lengths), ]
}

# Two items for each attribute alone; the rest measure two and three in turn.
complex_qmatrix <- function(items, attributes, seed) {
  sizes <- rep_len(2:3, items - 2 * attributes)
  shared <- withr::with_seed(seed, vapply(sizes, function(size) {
    sample(rep(1:0, c(size, attributes - size)))
  }, integer(attributes)))
  rbind(simple_qmatrix(rep(2, attributes)), t(shared))
}

licensure_like <- function(n, seed) {
  examlens::sim_dcm(n, simple_qmatrix(c(9, 23, 5, 8, 15)),
    prevalence = 0.85, correlation = 0.8, low = c(0.5, 0.75),
    high = c(0.85, 0.97), seed = seed
  )
}

# Twenty blocks of items, of which each candidate sees three in a row: 85% of
# the responses are missing.
in_booklets <- function(exam) {
  booklet <- exam$responses$id %% 20
  for (item in seq_len(nrow(exam$qmatrix))) {
    exam$responses[[item + 1]][(item - booklet) %% 20 >= 3] <- NA
  }
  exam
}

speed_case <- function(name, seed = 1) {
  switch(
    name,
    ecpe = list(
      responses = CDM::data.ecpe$data,
      qmatrix = CDM::data.ecpe$q.matrix
    ),
    complex5 = examlens::sim_dcm(
      3000,
      complex_qmatrix(30, 5, seed),
      seed = seed
    ),
    licensure = licensure_like(8940, seed),
    complex8 = examlens::sim_dcm(
      10000,
      complex_qmatrix(48, 8, seed),
      seed = seed
    ),
    nine = examlens::sim_dcm(
      50000,
      simple_qmatrix(c(14, 12, 12, 10, 10, 8, 8, 8, 8)),
      prevalence = 0.7,
      correlation = 0.7,
      low = c(0.3, 0.6),
      high = c(0.8, 0.95),
      seed = seed
    ),
    million = licensure_like(1e6, seed),
    booklets = in_booklets(examlens::sim_dcm(
      20000,
      complex_qmatrix(200, 5, seed),
      seed = seed
    )),
    short = examlens::sim_dcm(600, complex_qmatrix(12, 3, seed), seed = seed),
    long = examlens::sim_dcm(5000, complex_qmatrix(300, 6, seed), seed = seed),
    weak = examlens::sim_dcm(
      5000,
      complex_qmatrix(40, 5, seed),
      correlation = 0.9,
      low = c(0.35, 0.5),
      high = c(0.6, 0.8),
      seed = seed
    ),
    ten = examlens::sim_dcm(3000, simple_qmatrix(rep(6, 10)), seed = seed),
    twelve = examlens::sim_dcm(3000, simple_qmatrix(rep(5, 12)), seed = seed),
    fraction = list(
      responses = cbind(id = 1:536, CDM::fraction.subtraction.data),
      qmatrix = CDM::fraction.subtraction.qmatrix
    ),
    timss07 = list(
      responses = CDM::data.timss07.G4.lee$data[-(2:3)],
      qmatrix = CDM::data.timss07.G4.py$q.matrix
    ),
    stop("There is no case called ", name)
  )
}
