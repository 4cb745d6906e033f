# The parts of dates and times that come round again, which a tree could find
# only by splitting every week or year anew.

seconds_per_day <- 86400

# How to read each part from a <POSIXlt>, and after how many days it repeats.
# Monday is weekday 1, so that one split sets the weekend apart.
date_part_readers <- list(
  hour = list(read = \(x) x$hour + x$min / 60, days = 1),
  weekday = list(read = \(x) (x$wday + 6) %% 7 + 1, days = 7),
  "day of month" = list(read = \(x) x$mday, days = 31),
  "day of year" = list(read = \(x) x$yday + 1, days = 366)
)

# The parts of column j that vary, and that training saw come round.
date_parts <- function(set, j) {
  type <- column_type(set$schema, j)
  if (!type$kind %in% c("date", "time")) {
    return(NULL)
  }
  reading <- if (type$kind == "date") {
    list(unit = seconds_per_day, zone = "UTC")
  } else {
    list(unit = 1, zone = named_zone(type$zone))
  }
  x <- table_column(set$table, j)
  x <- unique(x[is.finite(x)])
  span <- if (length(x) > 0) diff(range(as.double(x))) * reading$unit else 0
  parts <- lapply(names(date_part_readers), function(label) {
    c(list(kind = "date_part", column = j, label = label), reading)
  })
  some <- x[round(seq(1, length(x), length.out = min(length(x), 1000)))]
  Filter(function(part) {
    span > 1.5 * seconds_per_day * date_part_readers[[part$label]]$days &&
      length(unique(date_part_values(part, some))) > 1
  }, parts)
}

# A model must read times alike in every session, so it names the local zone.
named_zone <- function(zone) {
  if (!nzchar(zone)) zone <- suppressWarnings(Sys.timezone())
  if (is.na(zone)) "UTC" else zone
}

date_part_values <- function(feature, x) {
  distinct <- unique(x)
  # A date may hold a part of a day, which R does not show.
  seconds <- floor(distinct) * feature$unit
  # Beyond some 30,000 years, calendars fail.
  seconds[abs(seconds) > 1e12] <- NA
  times <- as.POSIXlt(.POSIXct(seconds, feature$zone))
  as.double(date_part_readers[[feature$label]]$read(times))[match(x, distinct)]
}

is_date_part <- function(feature, types) {
  length(types) == 1 && types[[1]]$kind %in% c("date", "time") &&
    is_number(feature$unit) &&
    feature$label %in% names(date_part_readers) && is_text(feature$zone)
}
