/** What sources, transforms and the sink share. They know this module, and not each other. */
@NullMarked
package io.rowtide.core;

import org.jspecify.annotations.NullMarked;
