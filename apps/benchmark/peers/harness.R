# Runs one task of a peer script: reads request.json and writes response.json in the working folder.
request <- jsonlite::read_json("request.json", simplifyVector = TRUE)
rule <- request$rule

load_array <- function(value) {
  if (!is.list(value) || is.null(value$arrayFile)) return(value)
  readBin(value$arrayFile, if (value$type == "int32") "integer" else "double", value$length)
}

now <- function() as.numeric(Sys.time())

peak_bytes <- function() {
  if (!file.exists("/proc/self/status")) return(NA)
  1024 * as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)))
}

# Returns the timing of work() and its last result.
measure <- function(work) {
  start <- now()
  runs <- 0
  while (now() - start < rule$warmUpSeconds) {
    value <- work()
    runs <- runs + 1
  }
  batch <- ceiling(rule$sampleSeconds * runs / (now() - start))
  start <- now()
  samples <- c()
  while (length(samples) < rule$leastRepeats ||
    (length(samples) < rule$mostRepeats && now() - start < rule$totalSeconds)) {
    before <- now()
    for (i in seq_len(batch)) value <- work()
    samples <- c(samples, (now() - before) / batch)
  }
  list(timing = list(sampleSeconds = samples, peakBytes = peak_bytes()), value = value)
}

source(commandArgs(trailingOnly = TRUE)[1])
result <- do.call(request$task, lapply(request$input, load_array))
jsonlite::write_json(result, "response.json", auto_unbox = TRUE, digits = NA, na = "null")
