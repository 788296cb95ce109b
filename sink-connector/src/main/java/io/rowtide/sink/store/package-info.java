/** What a target is to the rest of the sink: a store of mirrors, each with its streams' state. */
@NullMarked
package io.rowtide.sink.store;

import org.jspecify.annotations.NullMarked;
