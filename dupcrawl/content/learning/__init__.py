"""Learning a site's template from a sample of its pages."""
