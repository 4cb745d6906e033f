# What a worker does with its sources. The driver calls these through
# call_workers().

keep_sources <- function(state, sources, read) {
  state$sources <- sources
  state$read <- read
  state$own <- which(owners(length(sources), state$size) == state$rank)
  NULL
}

# The rank of the worker that reads each source.
owners <- function(count, workers) rep_len(seq_len(workers), count)

# Runs `use(table)` on source i, and names the source in any error.
using_source <- function(state, i, use) {
  with_error_context(paste("Source", source_names(state$sources)[i]), {
    table <- if (i == 1) state$first
    state$first <- NULL
    use(table %||% as_table(state$read(state$sources[[i]]), "read(source)"))
  })
}

# Up to `count` rows from all over the first source.
sample_first_source <- function(state, count) {
  if (state$rank == 1) {
    state$first <- table <- using_source(state, 1, identity)
    count <- min(count, table$rows)
    table_rows(table, round(seq(1, table$rows, length.out = count)))
  }
}

# A table's usable rows: their predictors as a `table` of basic columns, their
# `y`, `weights` and `hash`, and how many were `dropped` for want of a response.
usable_part <- function(table, state) {
  recipe <- state$recipe
  y <- response_in(table, NULL, recipe$response) %||%
    locate_columns(
      c(recipe$response$column, names(recipe$response$term$inputs)),
      table$names, "data"
    )
  weights <- if (!is.null(recipe$weights)) {
    named_column(table, recipe$weights)
  }
  selected <- select_rows(y, weights)
  used <- selected$used
  x <- gather_columns(table, recipe$names, recipe$terms, "data")
  if (length(used) < table$rows) x <- table_rows(x, used)
  x$offset <- offset_values(recipe$offset, table, "data", used)
  rows <- list(table = x, y = take_rows(y, used))
  if (!is.null(weights)) rows$weights <- as.double(weights[used])
  c(rows, hash = digest_source(rows, state$run), selected["dropped"])
}

summarize_sources <- function(state, recipe, names, max_bins) {
  state$recipe <- recipe
  found <- list(dropped = 0)
  for (i in state$own) {
    part <- using_source(state, i, function(table) {
      rows <- if (table$rows > 0) usable_part(table, state)
      found$dropped <<- found$dropped + (rows$dropped %||% 0)
      if (length(rows$y) > 0) {
        found$probes <<- c(found$probes, list(probe_terms(table, recipe)))
        summarize_rows(rows, i, recipe$named, max_bins, state$run)
      }
    })
    found$summary <- merge_summaries(found$summary, part, names)
  }
  found
}

# Bins the sources, and keeps the `training` and `validation` sets. The plan may
# say how many rows of each source are `held` out, and have an `earlier` model
# to score the rows. Returns the bins' extents, or NULL if it has no rows.
load_sources <- function(state, plan) {
  own <- state$own[plan$rows[state$own] > 0]
  if (length(own) == 0) {
    return(NULL)
  }
  ranks <- owners(length(plan$rows), state$size)
  state$is_first <- state$rank == min(ranks[plan$rows > 0])
  held <- plan$held %||% integer(length(plan$rows))
  state$shard <- core_new_shard(plan$bins, sum(plan$rows[own] - held[own]))
  parts <- lapply(own, function(i) {
    using_source(state, i, function(table) {
      set <- encoded_part(table, i, state, plan)
      validation <- NULL
      if (held[i] > 0) {
        seed <- core_derive_seed(plan$seed, i)
        aside <- rows_to_hold_out(set$y, held[i], seed, plan$response)
        validation <- slice_set(set, aside)
        set <- slice_set(set, seq_len(set$table$rows)[-aside])
      }
      call_core(core_add_to_shard(state$shard, set$table, state$run))
      set$table <- new_table(set$table$rows, character(), list())
      list(training = set, validation = validation)
    })
  })
  for (side in c("training", "validation")) {
    sets <- Filter(Negate(is.null), lapply(parts, `[[`, side))
    state[[side]] <- if (length(sets) > 0) {
      c(join_parts(sets), plan[c("schema", "response", "seed")])
    }
  }
  core_bin_extents(state$shard, NULL)
}

# One row of each class is held out last, so that training sees every class.
rows_to_hold_out <- function(y, count, seed, response) {
  rows <- core_shuffle(length(y), seed, 0)
  last <- !duplicated(strata_of(y, response)[rows], fromLast = TRUE)
  sort(rows[order(last)][seq_len(count)])
}

widen_bins <- function(state, extents) {
  if (!is.null(state$shard)) core_bin_extents(state$shard, extents)
  NULL
}

encoded_part <- function(table, i, state, plan) {
  rows <- usable_part(table, state)
  if (rows$hash != plan$hashes[i]) {
    stop_copse(
      "argument", "It gave other rows when it was read again.",
      "`read` must not sample, and a query must fix its order."
    )
  }
  kept <- table_columns(rows$table, match(plan$schema$names, rows$table$names))
  encoded <- encode_columns(kept, plan$schema)
  y <- encode_response(rows$y, plan$response)
  factors <- plan$weighting[strata_of(y, plan$response)]
  list(
    table = encoded$table, y = y,
    weights = if (!is.null(factors)) rows$weights,
    fit_weights = if (!is.null(factors)) {
      pmax(factors * (rows$weights %||% 1), 1e-150)
    },
    scores = if (!is.null(plan$outputs)) {
      first_scores(encoded$table, plan$outputs, plan$earlier, state$run)
    }
  )
}

join_parts <- function(parts) {
  joined <- function(get) unlist(lapply(parts, get), use.names = FALSE)
  first <- parts[[1]]$table
  vectors <- lapply(seq_along(first$names), function(j) {
    joined(function(part) table_column(part$table, j))
  })
  y <- joined(function(part) part$y)
  table <- new_table(length(y), first$names, vectors)
  table$levels <- first$levels
  list(
    table = table, y = y, weights = joined(function(part) part$weights),
    fit_weights = joined(function(part) part$fit_weights),
    scores = do.call(rbind, lapply(parts, `[[`, "scores"))
  )
}
