# Runs `code` on a seed of its own and leaves the caller's random numbers as
# they were. With no seed, it draws from the caller's stream.
with_seed <- function(seed, code, call = caller_env()) {
  if (is.null(seed)) {
    return(code)
  }
  local_generator(check_whole(seed, call = call))
  code
}

# R's default generators, whatever the caller has chosen, until `frame` ends.
local_generator <- function(seed, frame = caller_env()) {
  withr::local_seed(seed, frame, .rng_kind = "Mersenne-Twister")
  restart_generator(seed)
}

restart_generator <- function(seed) {
  set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")
}
