"""Plain sentences, stems, and what a heading means."""
