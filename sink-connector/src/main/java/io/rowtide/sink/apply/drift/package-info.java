/** Plans what a mirror needs before it can take a shape. Needs no server. */
@NullMarked
package io.rowtide.sink.apply.drift;

import org.jspecify.annotations.NullMarked;
