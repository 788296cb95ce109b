/** The local file of each row's key and hash, against which rows are compared. */
@NullMarked
package io.rowtide.source.query.index;

import org.jspecify.annotations.NullMarked;
