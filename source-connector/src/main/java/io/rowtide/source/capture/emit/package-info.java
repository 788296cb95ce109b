/** From a change to a record in Connect's hands: chains, topics and the bounded queue. */
@NullMarked
package io.rowtide.source.capture.emit;

import org.jspecify.annotations.NullMarked;
