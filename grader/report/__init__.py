"""Reports: from results to tables and pages."""
