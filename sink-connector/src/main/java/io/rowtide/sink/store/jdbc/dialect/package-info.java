/** What an engine must say about itself. It describes, and the shared code executes. */
@NullMarked
package io.rowtide.sink.store.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
