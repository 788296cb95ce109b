/**
 * What {@code run} has in place of a Connect worker. It drives the same connectors, tasks and
 * transforms on threads of this process, keeps their configs and offsets in the state folder, and
 * answers the part of Connect's REST API that the commands use.
 */
@NullMarked
package io.rowtide.cli.worker;

import org.jspecify.annotations.NullMarked;
