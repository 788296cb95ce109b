package io.rowtide.source.catalog;

import io.rowtide.core.settings.Problems;
import java.util.List;

/**
 * The chosen tables that can be captured now, and why the others cannot.
 *
 * @param partial whether a sound table is left out for the moment, as when DDL has it locked
 */
public record Catalog(List<? extends SourceTable> tables, Problems problems, boolean partial) {
  public Catalog(List<? extends SourceTable> tables, Problems problems) {
    this(tables, problems, false);
  }
}
