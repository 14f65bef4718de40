@param java.time.Instant at
<time datetime="${at.toString()}">${at.truncatedTo(java.time.temporal.ChronoUnit.SECONDS).toString()}</time>