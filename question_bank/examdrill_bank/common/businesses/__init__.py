"""The catalogue: a module a business, with its records, variables and targets."""
