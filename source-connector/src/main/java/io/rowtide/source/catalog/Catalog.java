package io.rowtide.source.catalog;

import java.util.List;
import io.rowtide.core.settings.Problems;

/** The chosen tables that can be captured now, and why the others cannot. */
public record Catalog(List<? extends SourceTable> tables, Problems problems) {}
