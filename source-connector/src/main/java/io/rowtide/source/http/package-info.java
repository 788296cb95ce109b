/** The HTTP source: signs in to a JSON API, and pages through its listings. */
@NullMarked
package io.rowtide.source.http;

import org.jspecify.annotations.NullMarked;
