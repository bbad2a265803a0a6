"""From a request to problems: finding questions, drawing them and testing them."""
