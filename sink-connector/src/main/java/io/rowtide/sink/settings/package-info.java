/** What a user can set. */
@NullMarked
package io.rowtide.sink.settings;

import org.jspecify.annotations.NullMarked;
