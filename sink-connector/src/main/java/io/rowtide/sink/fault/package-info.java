/** Why a table or a row cannot be written, in words with a remedy and no value. */
@NullMarked
package io.rowtide.sink.fault;

import org.jspecify.annotations.NullMarked;
