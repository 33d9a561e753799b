"""Many seeds: measures, filters, statistics, workers and packs."""
