# What runs on every platform. scripts/platforms builds it for each.
