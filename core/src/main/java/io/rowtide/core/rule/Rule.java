package io.rowtide.core.rule;

/**
 * Some columns or tables, and what a transform does with them.
 *
 * @param action a mask, a new name, a type or an expression; or whether to keep or drop
 */
public record Rule(ColumnSelector selector, String action) {}
