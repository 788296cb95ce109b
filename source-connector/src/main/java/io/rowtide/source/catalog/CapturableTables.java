package io.rowtide.source.catalog;

import io.rowtide.core.settings.Problems;
import java.util.List;

/** The chosen tables that can be captured now, and why the others cannot. */
public record CapturableTables(List<? extends SourceTable> tables, Problems problems) {}
