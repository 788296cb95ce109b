/** The exceptions that say why a table or a row cannot be written. None holds a row's value. */
@NullMarked
package io.rowtide.sink.fault;

import org.jspecify.annotations.NullMarked;
