/**
 * Defines how the capture methods ask for rows by query, in terms that are the same on every
 * engine. A {@code Select} says which rows are wanted, a {@code ReadableTable} runs it, and {@code
 * PageReader} cuts the result into pages of bounded size.
 */
@NullMarked
package io.rowtide.source.read;

import org.jspecify.annotations.NullMarked;
