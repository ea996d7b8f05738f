"""From the search's reading and the lines around it to the receipt's fields, each with its evidence."""
