/**
 * Carries out a commit's steps in SQL. Rows are loaded by the engine's bulk path, into the mirror
 * or into a staging table that one statement then joins to it.
 */
@NullMarked
package io.rowtide.sink.store.jdbc.write;

import org.jspecify.annotations.NullMarked;
