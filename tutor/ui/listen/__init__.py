"""The Listen view: telling sounds apart by ear, and the pinyin chart."""
