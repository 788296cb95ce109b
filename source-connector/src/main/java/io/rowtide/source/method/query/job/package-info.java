/** The kinds of work on a table. Each goes a page at a time. */
@NullMarked
package io.rowtide.source.method.query.job;

import org.jspecify.annotations.NullMarked;
