"""The log-linear aligner of Liu and Sun (2015), trained without labelled links."""
