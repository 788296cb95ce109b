package io.rowtide.core.rule;

/** Some columns or tables, and what a transform does with them. */
public record Rule<T>(ColumnSelector selector, T action) {}
