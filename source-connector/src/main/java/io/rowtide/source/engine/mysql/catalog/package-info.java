/** MySQL's catalog: which tables can be captured, and their fingerprints. */
@NullMarked
package io.rowtide.source.engine.mysql.catalog;

import org.jspecify.annotations.NullMarked;
