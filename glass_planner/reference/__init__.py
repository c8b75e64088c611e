"""The published design: five networks over the whole table, one look a decision."""
