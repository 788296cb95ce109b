/**
 * What every engine provides, whatever the capture method: a way to validate a config and to
 * connect, and a client with its connections and the database's clock.
 */
@NullMarked
package io.rowtide.source.capture.client;

import org.jspecify.annotations.NullMarked;
