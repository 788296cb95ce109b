package io.rowtide.source.catalog;

/**
 * What a logged statement does to one column's name.
 *
 * @param from empty if the column is added
 * @param to empty if the column is dropped
 */
public record ColumnEdit(String from, String to) {}
