/** Which events take effect: each once, in order, and none after a hole. Needs no server. */
@NullMarked
package io.rowtide.sink.apply.admit;

import org.jspecify.annotations.NullMarked;
