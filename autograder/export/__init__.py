"""Current marks into an LMS's grade sheet, and the feedback pages into ZIPs."""
