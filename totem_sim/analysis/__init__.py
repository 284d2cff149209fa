"""One file a question. Each has one public function, and the result that it returns."""
